#include "models/clients/http/http_thread.h"

namespace hw {

HttpThread::~HttpThread() {
    const Promise<void> unwound;
    m_worker.post([this, unwound] {
        if (m_underWay == 0) {
            unwound.fulfil();
            return;
        }
        m_allUnwound = unwound;
        m_http->stop();
    });
    unwound.future().waitForFinished();
}

HttpClient* HttpThread::beginTask() {
    if (!m_http) {
        m_http = new HttpClient;
        m_http->setParent(m_worker.context());
        if (m_clock)
            m_http->setClock(*m_clock);
    }
    ++m_underWay;
    return m_http;
}

void HttpThread::endTask() {
    --m_underWay;
    if (m_underWay == 0 && m_allUnwound)
        m_allUnwound->fulfil();
}

} // namespace hw
