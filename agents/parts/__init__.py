"""What several agents are built from. The agents themselves are one folder up."""
