class LawbotError(Exception):
    """A fault that the person or the operator can fix. Its message is shown as it stands."""
