"""What the bot does unasked: announcements, panels and deadlines."""
