# Joins the files of src/report/html into one string literal, in OUTPUT. A change to any of them configures again.
function(test65_embed_html_page output)
  set(folder ${PROJECT_SOURCE_DIR}/src/report/html)
  # They share one scope, and each uses those before it as it loads.
  set(scripts data.js parts.js histogram.js tests.js sources.js flame.js profile.js mutants.js overview.js main.js)
  list(TRANSFORM scripts PREPEND ${folder}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page.html ${folder}/page.css ${scripts})

  set(script "")
  foreach(file ${scripts})
    file(READ ${file} text)
    string(APPEND script "${text}")
  endforeach()
  file(READ ${folder}/page.css style)
  file(READ ${folder}/page.html page)
  string(REPLACE "@style@" "${style}" page "${page}")
  string(REPLACE "@script@" "${script}" page "${page}")
  file(CONFIGURE OUTPUT ${output} CONTENT "R\"page(@page@)page\"\n" @ONLY)
endfunction()
