"""What the commands other than evaluation and training run: check, bench, doctor, and generated pages."""
