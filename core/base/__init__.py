"""What every layer needs: errors, notes, options, text, progress, threads and the compiler."""
