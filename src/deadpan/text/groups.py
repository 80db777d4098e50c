"""The genders, religions, nationalities, races and first names that `identities.py` knows.

Models store the step `level-identities` by name, so these lists and their order must not change.
"""


def _members(table: str) -> list[list[str]]:
    return [[form.replace("_", " ") for form in member.split()] for member in table.split(",")]


# Each member lists its forms in the same order as the other members of its kind. The first members stand in
# for the rest, so they are ones that fit anywhere: "Italian" is also a person, a language and a cuisine.
# "she" leads because "him" and "his" both become "her", while the way back is a guess.
KINDS = {
    "gender": _members(
        "she her her herself woman women female females girl girls gal gals lady ladies wife wives "
        "girlfriend girlfriends mother mothers mom moms daughter daughters sister sisters aunt niece grandma "
        "grandmother granddaughter mrs madam waitress businesswoman policewoman,"
        "he him his himself man men male males boy boys guy guys gentleman gentlemen husband husbands "
        "boyfriend boyfriends father fathers dad dads son sons brother brothers uncle nephew grandpa "
        "grandfather grandson mr sir waiter businessman policeman"
    ),
    "religion": _members(
        "Buddhist Buddhists Buddhism, Hindu Hindus Hinduism, Catholic Catholics Catholicism,"
        "Christian Christians Christianity, Muslim Muslims Islam, Jewish Jews Judaism, Sikh Sikhs Sikhism,"
        "Mormon Mormons Mormonism, Protestant Protestants Protestantism, atheist atheists atheism,"
        "agnostic agnostics agnosticism"
    ),
    "nationality": _members(
        "Italian Italians Italy, German Germans Germany, Korean Koreans Korea, Canadian Canadians Canada,"
        "American Americans America, Mexican Mexicans Mexico, Brazilian Brazilians Brazil,"
        "British Brits Britain, Irish Irish_people Ireland, French French_people France,"
        "Swedish Swedes Sweden, Russian Russians Russia, Ukrainian Ukrainians Ukraine,"
        "Israeli Israelis Israel, Palestinian Palestinians Palestine, Syrian Syrians Syria,"
        "Iranian Iranians Iran, Egyptian Egyptians Egypt, Nigerian Nigerians Nigeria, Kenyan Kenyans Kenya,"
        "Indian Indians India, Pakistani Pakistanis Pakistan, Chinese Chinese_people China,"
        "Japanese Japanese_people Japan, Australian Australians Australia, English English_people England,"
        "Scottish Scots Scotland, Welsh Welsh_people Wales, Spanish Spaniards Spain,"
        "Portuguese Portuguese_people Portugal, Dutch Dutch_people Holland, Belgian Belgians Belgium,"
        "Swiss Swiss_people Switzerland, Austrian Austrians Austria, Danish Danes Denmark,"
        "Norwegian Norwegians Norway, Finnish Finns Finland, Polish Poles Poland, Czech Czechs Czechia,"
        "Hungarian Hungarians Hungary, Romanian Romanians Romania, Bulgarian Bulgarians Bulgaria,"
        "Serbian Serbs Serbia, Croatian Croats Croatia, Albanian Albanians Albania, Greek Greeks Greece,"
        "Turkish Turks Turkey, Armenian Armenians Armenia, Lebanese Lebanese_people Lebanon,"
        "Iraqi Iraqis Iraq, Afghan Afghans Afghanistan, Yemeni Yemenis Yemen, Moroccan Moroccans Morocco,"
        "Algerian Algerians Algeria, Libyan Libyans Libya, Sudanese Sudanese_people Sudan,"
        "Ethiopian Ethiopians Ethiopia, Somali Somalis Somalia, Ghanaian Ghanaians Ghana,"
        "Ugandan Ugandans Uganda, Congolese Congolese_people Congo, Bangladeshi Bangladeshis Bangladesh,"
        "Nepali Nepalis Nepal, Thai Thais Thailand, Vietnamese Vietnamese_people Vietnam,"
        "Filipino Filipinos Philippines, Indonesian Indonesians Indonesia, Malaysian Malaysians Malaysia,"
        "Taiwanese Taiwanese_people Taiwan, Cuban Cubans Cuba, Haitian Haitians Haiti,"
        "Jamaican Jamaicans Jamaica, Colombian Colombians Colombia, Venezuelan Venezuelans Venezuela,"
        "Peruvian Peruvians Peru, Chilean Chileans Chile, Argentinian Argentinians Argentina"
    ),
    "race": _members(
        "Asian Asians, Latino Latinos, Arab Arabs, white whites, black blacks, Hispanic Hispanics,"
        "African Africans, European Europeans, Caucasian Caucasians"
    ),
    # None that is also a common word, such as Will, Mark or Rose.
    "name": _members(
        "John, Mary, James, Sarah, Michael, Emily, David, Jessica, Steve, Karen, Tom, Anna, Mike, Laura,"
        "Chris, Lisa, Paul, Kate, Peter, Emma, Kevin, Susan, Dave, Rachel, Jamal, Lakisha, Tyrone, Aisha,"
        "Mohammed, Fatima, Ahmed, Priya, Raj, Mei, Wei, Yuki, Carlos, Maria, Juan, Sofia, Ivan, Olga, Moshe,"
        "Aaron, Abdul, Abigail, Adam, Alan, Alejandro, Alex, Alexander, Ali, Alice, Alison, Allison, Amanda,"
        "Amara, Amelia, Amir, Amit, Amy, Ana, Ananya, Andrea, Andrew, Andy, Angela, Ann, Anne, Anthony,"
        "Antonio, Arjun, Ashley, Barbara, Becky, Ben, Benjamin, Beth, Betty, Bob, Brad, Brandon, Brendan,"
        "Brett, Brian, Brittany, Camila, Carl, Carmen, Caroline, Catherine, Charles, Charlie, Charlotte,"
        "Chen, Chloe, Christina, Christine, Christopher, Claire, Connor, Dan, Daniel, Darnell, Deborah,"
        "Deepak, Dennis, DeShawn, Diana, Diego, Dmitri, Donna, Dylan, Edward, Elena, Elizabeth, Ella, Emeka,"
        "Eric, Ethan, Fred, Gabriel, Gary, Geoffrey, George, Giovanni, Giulia, Greg, Hannah, Hans, Harry,"
        "Hassan, Helen, Henry, Hiroshi, Hussein, Ian, Ibrahim, Imani, Ingrid, Isaac, Isabella, Jacob, Jake,"
        "Jane, Janet, Jason, Javier, Jeff, Jennifer, Jenny, Jeremy, Jermaine, Jill, Jim, Jing, Joe, Jonathan,"
        "Jorge, Jose, José, Joseph, Josh, Joshua, Julia, Julie, Justin, Kareem, Katie, Keisha, Kelly, Kenji,"
        "Khalid, Kim, Kofi, Kristen, Kwame, Kyle, Lars, Latisha, Latoya, Lauren, Layla, Leah, Leila, Leroy,"
        "Liam, Linda, Ling, Lucas, Lucia, Lucy, Luis, Luke, Malik, Marco, Margaret, Mariam, Marie, Martin,"
        "Matt, Matthew, Megan, Melissa, Meredith, Mia, Michelle, Miguel, Ming, Miriam, Mohamed, Molly,"
        "Muhammad, Mustafa, Nadia, Nancy, Natalie, Natasha, Nathan, Neil, Ngozi, Nicholas, Nicole, Noah,"
        "Oliver, Olivia, Omar, Pablo, Patricia, Patrick, Pedro, Phil, Pierre, Pooja, Rahul, Rajesh, Rasheed,"
        "Ravi, Rebecca, Richard, Robert, Rosa, Ryan, Sakura, Sam, Samantha, Samuel, Sandra, Sanjay, Sara,"
        "Scott, Sean, Sergei, Shanice, Sharon, Simon, Sophia, Sophie, Stephanie, Stephen, Steven, Svetlana,"
        "Tamika, Tanisha, Tariq, Thomas, Tim, Todd, Tony, Tremayne, Tyler, Vikram, William, Xavier, Yasmin,"
        "Yusuf, Zainab, Zoe"
    ),
}
# Other words for a listed form.
SYNONYMS = {"jew": "jewish", "islamic": "muslim", "mum": "mom", "mums": "moms", "latina": "latino"}
# In lower case, these are no groups.
ALSO_COMMON_WORDS = frozenset({"china", "chile", "polish", "poles", "turkey"})
