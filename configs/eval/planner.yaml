# Gemini plans and UI-Venus-Ground finds its targets, as in VenusBench-Mobile (arXiv 2604.06182).
# It needs GEMINI_API_KEY, in the environment or in .env. Serve the grounder first:
#   vllm serve inclusionAI/UI-Venus-Ground-72B --host 127.0.0.1 --tensor-parallel-size 4 --max-model-len 16384
format: 1
agent: planner
# VenusBench-Mobile used gemini-3-pro-preview, which Google is reported to have retired.
model: gemini-3.1-pro-preview
base_url: https://generativelanguage.googleapis.com/v1beta/openai
send_seed: false
image_format: jpeg
grounder_model: inclusionAI/UI-Venus-Ground-72B
grounder_base_url: http://127.0.0.1:8000/v1
grounder_coordinates: pixels
