"""Recording process telemetry from a small web shop, with and without an injected workload."""
