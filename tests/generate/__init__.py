"""A seeded generator of well-typed programs, and a shrinker. See tests/README.md."""
