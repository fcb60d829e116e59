"""Any seq2seq model of `transformers`, fine-tuned. Only this package imports that library."""
