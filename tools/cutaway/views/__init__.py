"""All wording, and every drawing of the model: text, JSON and pictures."""
