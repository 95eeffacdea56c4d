#pragma once

#include "app/demo/stand_in.h"

namespace hw::demo {

/// Three Kafka brokers' Jolokia agents, at /1/jolokia and so on. Early in the hour broker 3 loses a replica fetcher
/// and is restarted. Later broker 2 goes down.
class BrokerStory : public StandIn {
public:
    using StandIn::StandIn;

protected:
    Reply answer(const Request& request, Seconds now) override;
};

} // namespace hw::demo
