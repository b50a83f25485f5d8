# A policy for apps that it has never seen, trained on generated ones. See docs/generated.md.
format: 1
trainer: local
suite: generated
trap: mixed
pool_size: 3600
policy: {kind: pointer, layers: 3, history: 5}
imitation: {trap: mixed, steps: 3600, batch_size: 32, learning_rate: 0.002, word_dropout: 1}
grpo: {steps: 30000, learning_rate: 1.0e-4}
