"""Times the kernels beside the study's algorithms: python -m kernels.bench --help"""
