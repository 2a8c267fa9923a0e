dist_descriptions_DATA += formats/series/series.tdl
