"""Running verl with no GPU: a platform, a sampler in vLLM's place, and tiny models to train."""
