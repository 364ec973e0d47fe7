"""Questions about every size and every DAG, and how they come down to finite ones."""
