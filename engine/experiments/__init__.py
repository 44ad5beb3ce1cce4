"""Many runs at once, and what is measured over them."""
