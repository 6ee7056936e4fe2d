"""A turn as one post: publishing it, its draft, and correcting it afterwards."""
