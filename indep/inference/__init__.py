"""Fast exact inference for `prob` and the searches. No verdict trusts it."""
