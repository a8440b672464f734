"""The most that a recipe may hold or ask for. docs/recipes.md states the same figures."""

MAX_BYTES = 2**20
MAX_NESTING = 20
MAX_NODES = 100_000
MAX_NAME = 64
MAX_LENGTH = 64 * 2**20
MAX_DEPTHS = 1001
MAX_SAMPLES = 10_000_000
MAX_CONFIGS = 4000
CHAT_TEMPLATE_TOKENS = 48  # Llama 3.1's takes 35, with its dated system message.
