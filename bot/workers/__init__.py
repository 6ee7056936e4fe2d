"""Long sums, each in a process of its own, where they delay nobody's answer."""
