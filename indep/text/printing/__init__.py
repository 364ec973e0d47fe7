"""From the kernel's language to text that reads back the same."""
