"""Controls, figures and verdicts that several panels use."""
