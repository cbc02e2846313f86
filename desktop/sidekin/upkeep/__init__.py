"""Work that spans the home: onboarding, reset and health checks."""
