# `ShreddedPaperConfiguration.java`.
multithreading: {thread-count: -1, region-size: 8, run-unsupported-plugins-in-sync: true,
  allow-unsupported-plugins-to-modify-chunks-via-global-scheduler: true}
optimizations: {entity-activation-check-frequency: 20, disable-vanish-api: false, disable-locator-bar: true,
  use-lazy-execute-when-not-flushing: true, process-track-queue-in-parallel: true, flush-queue-in-parallel: true,
  maximum-trackers-per-entity: 500, tracker-full-update-frequency: 20, write-player-saves-async: true,
  chunk-packet-caching: {enabled: true, use-soft-references: true, expire-after: 1200}}
