# A specialist: imitation, then GRPO under one subcategory. Every key is in docs/reference.md.
#   antrap train configs/local/specialist.yaml trap=loop
format: 1
trap: external_interruption
seed: 0
grpo:
  group_size: 8
  clip: 0.2
