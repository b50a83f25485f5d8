"""Audio Recorder."""
