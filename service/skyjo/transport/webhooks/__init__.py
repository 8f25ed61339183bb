"""Sends both feeds to the operator's URL, by the Standard Webhooks specification."""
