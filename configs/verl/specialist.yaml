# A specialist: GRPO under one subcategory, with the paper's Table 6. Every key is in docs/reference.md.
#   antrap train configs/verl/specialist.yaml trap=loop model=gui_owl_7b --out runs/loop
# The paper's traps and reward are protocol=paper, or protocol=paired for a trap in every episode.
format: 1
trainer: verl
model: ui_tars_1_5_7b
hardware: 1x8  # The paper's is 2x8, which also needs cluster=auto.
trap: external_interruption
seed: 0
