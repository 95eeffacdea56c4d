#pragma once

#include "models/clients/prometheus/prometheus_roster.h"
#include "models/systems/cockroach/node_scraper.h"

/// A cluster's scrapes, when Prometheus has made them.
namespace hw::cockroach {

/// Only the charted metrics: the query API gives no TYPE, without which the others cannot be combined.
prometheus::Subject prometheusSubject();

Scrapes scrapesOf(const prometheus::Round& round, const QString& cluster = {});

} // namespace hw::cockroach
