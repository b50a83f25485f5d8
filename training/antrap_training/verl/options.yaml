# The options of verl 0.9.1 that an experiment may set under `verl`, by section. Any other is refused.
accepted:
  algorithm: >-
    norm_adv_by_std_in_grpo use_kl_in_reward kl_penalty kl_ctrl.* rollout_correction.* filter_groups.*
  data: >-
    max_prompt_length max_response_length val_batch_size shuffle dataloader_num_workers
    apply_chat_template_kwargs.* mm_processor_kwargs.*
  actor_rollout_ref: nccl_timeout *.profiler.*
  actor_rollout_ref.model: >-
    tokenizer_path trust_remote_code custom_chat_template override_config.* use_shm
    lora_rank lora_alpha target_modules exclude_modules lora.merge
    enable_gradient_checkpointing enable_activation_offload use_remove_padding use_liger use_fused_kernels
    fused_kernel_options.* tiled_mlp.*
  actor_rollout_ref.actor: >-
    optim.* ppo_epochs shuffle data_loader_seed freeze_vision_tower
    clip_ratio_low clip_ratio_high clip_ratio_c tau_pos tau_neg policy_loss.* loss_agg_mode loss_scale_factor
    entropy_coeff calculate_entropy use_kl_loss kl_loss_coef kl_loss_type
    ppo_micro_batch_size_per_gpu use_dynamic_bsz ppo_max_token_len_per_gpu ulysses_sequence_parallel_size
    use_torch_compile entropy_from_logits_* entropy_checkpointing fsdp_config.*
  actor_rollout_ref.ref: >-
    log_prob_micro_batch_size_per_gpu log_prob_use_dynamic_bsz log_prob_max_token_len_per_gpu
    ulysses_sequence_parallel_size use_torch_compile entropy_from_logits_* entropy_checkpointing fsdp_config.*
  actor_rollout_ref.rollout: >-
    temperature top_k top_p val_kwargs.temperature val_kwargs.top_k val_kwargs.top_p val_kwargs.n
    prompt_length response_length max_model_len calculate_log_probs full_determinism
    log_prob_micro_batch_size_per_gpu log_prob_use_dynamic_bsz log_prob_max_token_len_per_gpu
    dtype gpu_memory_utilization enforce_eager cudagraph_capture_sizes free_cache_engine load_format layered_summon
    *_parallel_size max_num_batched_tokens max_num_seqs enable_chunked_prefill enable_prefix_caching scheduling_policy
    engine_kwargs.vllm.* checkpoint_engine.update_weights_bucket_megabytes disable_log_stats prometheus.*
    agent.num_workers
  trainer: >-
    nnodes n_gpus_per_node project_name experiment_name logger log_val_generations rollout_data_dir validation_data_dir
    total_training_steps save_freq test_freq val_before_train default_local_dir max_actor_ckpt_to_keep
    ray_wait_register_center_timeout
  transfer_queue: backend.SimpleStorage.*
  ray_kwargs: "*"
  global_profiler: "*"

# Options that work with these values alone.
limited:
  algorithm.adv_estimator: {values: [grpo], reason: choose another with grpo.advantage}
  actor_rollout_ref.actor.strategy: {values: [fsdp2, fsdp], reason: no other engine unpacks the screenshots}
  actor_rollout_ref.model.external_lib:
    values: [antrap_training.verl.engine]
    reason: it unpacks the screenshots; a list may name more modules
  actor_rollout_ref.rollout.name: {values: [vllm, transformers], reason: no other sampler is known to take our requests}
  ray_kwargs.ray_init.runtime_env.env_vars.VERL_ENGINE_VENDOR:
    values: [antrap]
    reason: that engine unpacks the screenshots

# Options that would contradict what the run records, and the experiment's key for each.
replaced:
  actor_rollout_ref.model.path: model
  trainer.resume_*: model, or --out with the run's own folder,
  data.train_files: tasks and pool_size
  data.val_files: validation
  data.train_batch_size: grpo.groups
  data.mm_processor_kwargs.m??_pixels: prompting.min_pixels or prompting.max_pixels
  "*.seed": seed
  actor_rollout_ref.actor.ppo_mini_batch_size: grpo.updates
  actor_rollout_ref.actor.grad_clip: grpo.gradient_clip
  actor_rollout_ref.actor.clip_ratio: grpo.clip
  actor_rollout_ref.rollout.n: grpo.group_size
  actor_rollout_ref.rollout.multi_turn.max_assistant_turns: max_turns
