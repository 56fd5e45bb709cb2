# The built-in model configs, in the shape of `models:` in a user's config. Only the most specific match applies.

- pattern: smollm2*
  description: Tiny; guided one step at a time, on the strict contract
  toolCalls: guided
  options: {num_ctx: 2048}

- pattern: smollm3*
  description: Small; guided one step at a time, and its reasoning is capped
  toolCalls: guided
  options: {num_ctx: 16384, num_predict: 2048}

- pattern: qwen2.5*
  description: Told in each message whether tools are available
  options: {num_ctx: 8192}
  userPrefix:
    toolsOn: TOOLS=ON
    toolsOff: TOOLS=OFF
    explanation: A user message starts with TOOLS=ON if tools are available, or TOOLS=OFF if you must answer in words.

- pattern: qwen3:*
  description: Qwen3
  options: {num_ctx: 8192}

- pattern: qwen3:1.7b*
  description: Small Qwen3; its reasoning is capped
  options: {num_ctx: 8192, num_predict: 2048}

- pattern: gemma3*
  description: Gemma 3
  options: {num_ctx: 32768}

- pattern: llama3.2*
  description: Llama 3.2
  options: {num_ctx: 8192}

- pattern: phi4*
  description: Phi-4
  options: {num_ctx: 16384}

- pattern: granite3*
  description: Granite 3
  options: {num_ctx: 32768}

- pattern: granite3*:2b*
  description: Small Granite 3; guided one step at a time
  toolCalls: guided
  options: {num_ctx: 4096}

- pattern: mistral-tiny*
  description: The strict contract; told when to search and when to run
  toolCalls: strict
  systemPrompt: &search-or-run
    override: |
      You are Heddle, a coding agent. Act through tools; never describe what you would do.
      Read a file before editing it and quote it exactly. Claim only success you saw.
      To look for a text, use search_files, even when that text names a command: "where do we call make?" is a search.
      To run something, use bash: "run make" is a command.

- pattern: open-mistral-nemo*
  description: The strict contract; told when to search and when to run
  toolCalls: strict
  systemPrompt: *search-or-run

- pattern: mistral-small*
  description: Reminded not to skip tool calls
  systemPrompt:
    append: Do not skip tool calls. When a step needs a tool, call it instead of saying that you will.

# Sampling below follows each maker's advice, for coding where they give one.

- pattern: qwen3-coder*
  description: Qwen3-Coder
  options: {num_ctx: 32768, temperature: 0.7, top_p: 0.8, top_k: 20, repeat_penalty: 1.05}

- pattern: qwen3-coder-next*
  description: Qwen3-Coder-Next
  options: {num_ctx: 32768, temperature: 1.0, top_p: 0.95, top_k: 40}

- pattern: qwen3.5*
  description: Qwen3.5
  options: {num_ctx: 32768, temperature: 0.6, top_p: 0.95, top_k: 20, min_p: 0, presence_penalty: 0, repeat_penalty: 1.0}

- pattern: gemma4*
  description: Gemma 4
  options: {num_ctx: 32768, temperature: 1.0, top_p: 0.95, top_k: 64}

- pattern: gpt-oss*
  description: gpt-oss
  options: {num_ctx: 32768, temperature: 1.0, top_p: 1.0, repeat_penalty: 1.0}

- pattern: devstral*
  description: Devstral
  options: {num_ctx: 32768, temperature: 0.15}

- pattern: glm*
  description: GLM
  options: {num_ctx: 32768, temperature: 0.7, top_p: 1.0, repeat_penalty: 1.0}
