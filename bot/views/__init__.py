"""All that players read, in pt-BR. Nothing here touches Discord or the database."""
