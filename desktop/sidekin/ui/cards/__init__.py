"""Cards in a conversation: approvals, receipts and tasks."""
