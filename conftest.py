"""Settings shared by tests/ and proofs/."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "exactree",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("exactree")
