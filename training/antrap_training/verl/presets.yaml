# A model's name on the Hugging Face Hub and its dialect. Those with an architecture are made on the spot.
models:
  ui_tars_1_5_7b: {path: ByteDance-Seed/UI-TARS-1.5-7B, dialect: ui_tars}
  gui_owl_7b: {path: mPLUG/GUI-Owl-7B, dialect: gui_owl}
  qwen3_vl_2b: {path: Qwen/Qwen3-VL-2B-Instruct, dialect: qwen3_vl}
  qwen3_vl_4b: {path: Qwen/Qwen3-VL-4B-Instruct, dialect: qwen3_vl}
  qwen3_vl_8b: {path: Qwen/Qwen3-VL-8B-Instruct, dialect: qwen3_vl}
  smolvlm_256m: {path: HuggingFaceTB/SmolVLM-256M-Instruct, dialect: qwen3_vl}
  smollm2_135m: {path: HuggingFaceTB/SmolLM2-135M-Instruct, dialect: elements}
  tiny_qwen2_5_vl: {architecture: qwen2_5_vl, dialect: ui_tars}
  tiny_qwen3_vl: {architecture: qwen3_vl, dialect: qwen3_vl}

# verl's options for every run, besides those that follow from the experiment's keys.
recipe:
  algorithm:
    adv_estimator: grpo
    use_kl_in_reward: false
  data:
    max_prompt_length: 32768
    max_response_length: 512
    dataloader_num_workers: 0
    custom_cls: {path: "pkg://antrap_training.verl.dataset", name: InstanceDataset}
  actor_rollout_ref:
    model:
      external_lib: antrap_training.verl.engine
    actor:
      strategy: fsdp2
      ppo_micro_batch_size_per_gpu: 1
      use_kl_loss: false
      # verl bounds the loss a second time, at a ratio of 3, and the paper does not. No ratio reaches this one.
      clip_ratio_c: 1.0e+9
      entropy_from_logits_with_chunking: true
    ref:
      log_prob_micro_batch_size_per_gpu: 1
    rollout:
      name: vllm
      temperature: 1.0
      log_prob_micro_batch_size_per_gpu: 1
      agent:
        num_workers: 4  # Each has a thread for every rollout.
        default_agent_loop: antrap
        agent_loop_manager_class: antrap_training.verl.rollouts.workers.RolloutManager
  critic:
    enable: false
  reward:
    num_workers: 0  # The environment gives the reward.
  transfer_queue.backend.SimpleStorage.num_data_storage_units: 2
  trainer:
    project_name: antrap
    logger: [console]
    max_actor_ckpt_to_keep: 2
    v1: {trainer_mode: antrap}
  ray_kwargs.ray_init.runtime_env.env_vars:
    VERL_ENGINE_VENDOR: antrap
    VLLM_NO_USAGE_STATS: "1"

hardware:
  2x8:
    trainer: {nnodes: 2, n_gpus_per_node: 8}
  1x8:
    trainer: {nnodes: 1, n_gpus_per_node: 8}
  1x1_lora:
    trainer: {nnodes: 1, n_gpus_per_node: 1}
    actor_rollout_ref:
      model:
        lora_rank: 32
        lora_alpha: 32
        exclude_modules: .*(visual|vision|connector|projector).*
        lora: {merge: true}  # vLLM is handed whole weights, as in the other presets.
      actor.fsdp_config: {param_offload: true, optimizer_offload: true}
      rollout: {tensor_model_parallel_size: 1, gpu_memory_utilization: 0.4}
  cpu:
    trainer: {nnodes: 1, n_gpus_per_node: 1, device: cpu}
    transfer_queue.backend.SimpleStorage.num_data_storage_units: 1
    actor_rollout_ref:
      model:
        override_config.attn_implementation: sdpa
        enable_gradient_checkpointing: false
        lora: {merge: true}
      actor:
        use_torch_compile: false
        entropy_from_logits_with_chunking: false
        fsdp_config: {use_torch_compile: false, mixed_precision.param_dtype: fp32}
      rollout: {name: transformers, tensor_model_parallel_size: 1, agent.num_workers: 1}
    ray_kwargs.ray_init.runtime_env.env_vars:
      VERL_USE_EXTERNAL_MODULES: antrap_training.verl.cpu.platform
      TORCHDYNAMO_DISABLE: "1"
      TQ_NUM_THREADS: "1"
      MALLOC_MMAP_THRESHOLD_: "33554432"  # With these two, glibc uses the memory of freed tensors again.
      MALLOC_TRIM_THRESHOLD_: "1073741824"
      PYTHONWARNINGS: ignore::UserWarning:verl.workers.engine
