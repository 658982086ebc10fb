"""The parts of HABOS+."""
