"""What one round of each assembly workload computes, in Python."""
