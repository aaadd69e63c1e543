"""Risk models. Each is a function from a batch of records to a logit for every row."""
