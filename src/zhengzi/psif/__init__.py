"""The PSIF network in PyTorch."""
