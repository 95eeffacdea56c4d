#pragma once

#include "models/text/secret_forms.h"

namespace hw {

/// The part of `secretsByForm` for secrets that do not simply follow their key: logins in addresses, tokens with a
/// shape of their own, and messages that are known to quote a password.
void findUnkeyedSecrets(QStringView text, QList<MaskedSpan>& found);

} // namespace hw
