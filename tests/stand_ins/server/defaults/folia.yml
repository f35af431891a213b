# What Folia's patch "Region Threading Base" adds to `GlobalConfiguration.java`.
threaded-regions: {threads: -1, grid-exponent: 4, scheduler: EDF}
