"""The parts of utils/report: `table` reads, `comparison` computes, `render` writes."""
