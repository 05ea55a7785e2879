"""How people write classes and labels, in answers, in columns and in exports."""
