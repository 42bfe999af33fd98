"""The fixed workloads of `zxemu bench`, and timing them."""
