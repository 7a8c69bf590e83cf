"""Gymnasium environments, in which a learner has the manager's seat."""
