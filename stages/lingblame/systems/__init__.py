"""Programs that lingblame runs on text: taggers, and the user's commands."""
