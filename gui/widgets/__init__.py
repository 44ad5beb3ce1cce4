"""Small widgets that know nothing of TD Lab's subject."""
