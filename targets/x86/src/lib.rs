isel_core::include_target!(encoder = isel_x86_support::new_encoder);
