"""The query strategies. `registry` names them all."""
