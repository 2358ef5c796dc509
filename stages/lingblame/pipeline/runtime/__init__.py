"""What the stages share: their folders, plans and fingerprints."""
